/* The emulator is told to give this chip far more memory than the real one has. */
MEMORY {
    BOOT (rx) : ORIGIN = 0, LENGTH = 1K
    ROM (rx) : ORIGIN = 1K, LENGTH = 4095K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}
INCLUDE sections.ld
