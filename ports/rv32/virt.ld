__flash = 0x80000000;
__flash_size = 4M;
__ram = 0x80400000;
__ram_size = 4M;
__stack_size = 256K;
INCLUDE picolibc.ld
