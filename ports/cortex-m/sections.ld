/* Included by each board's script, which defines the regions BOOT, ROM and RAM. */
ENTRY(board_reset)
SECTIONS {
    .vectors : { KEEP(*(.vectors)) } >BOOT
    .text : { *(.text .text.*) *(.rodata .rodata.*) } >ROM
    .ARM.exidx : { *(.ARM.exidx*) } >ROM
    .data : { board_data = .; *(.data .data.*) board_data_end = .; } >RAM AT>ROM
    .bss (NOLOAD) : { board_bss = .; *(.bss .bss.* COMMON) board_bss_end = .; } >RAM
    end = ALIGN(8); /* newlib's heap grows from here towards the stack */
    board_data_image = LOADADDR(.data);
    board_stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
