/* The board's PSRAM stands in for a flash chip that is mapped into memory. */
MEMORY { EXTERNAL_FLASH (r) : ORIGIN = 0x21000000, LENGTH = 16M }
SECTIONS {
    .weights : { *(.weights) } >EXTERNAL_FLASH
}
