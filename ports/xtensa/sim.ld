/* The emulator loads all but the reset code into its RAM, which starts as zeros. */
ENTRY(board_reset)
SECTIONS {
    .reset 0x50000000 : { KEEP(*(.reset)) }
    . = 0x60000000;
    .text : { KEEP(*(.vectors)) *(.literal .literal.*) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    . = ALIGN(4K);
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.* COMMON) }
    __heap_start = ALIGN(16);
    __heap_end = __heap_start + 1M;
    board_stack_top = __heap_end + 256K;
}
