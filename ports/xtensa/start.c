/* Start-up code, fault reports, and the calls through which picolibc reaches the host. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HOST_EXIT = 1, HOST_READ = 3, HOST_WRITE = 4, HOST_OPEN = 5, HOST_CLOSE = 6, HOST_SEEK = 19 };
enum { HOST_CREATE_FOR_WRITING = 01101, HOST_FILE_MODE = 0644 }; /* as Linux numbers them */

static int call_host(int request, uintptr_t first, uintptr_t second, uintptr_t third) {
    register int result __asm__("a2") = request;
    register uintptr_t a3 __asm__("a3") = first, a4 __asm__("a4") = second, a5 __asm__("a5") = third;
    __asm__ volatile("simcall" : "+r"(result), "+r"(a3) : "r"(a4), "r"(a5) : "memory");
    return result;
}

int open(const char *path, int flags, ...) {
    return call_host(HOST_OPEN, (uintptr_t)path, flags & O_CREAT ? HOST_CREATE_FOR_WRITING : 0, HOST_FILE_MODE);
}
int close(int file) { return call_host(HOST_CLOSE, (uintptr_t)file, 0, 0); }
ssize_t read(int file, void *to, size_t bytes) { return call_host(HOST_READ, (uintptr_t)file, (uintptr_t)to, bytes); }
ssize_t write(int file, const void *from, size_t bytes) {
    return call_host(HOST_WRITE, (uintptr_t)file, (uintptr_t)from, bytes);
}
off_t lseek(int file, off_t offset, int whence) {
    return call_host(HOST_SEEK, (uintptr_t)file, (uintptr_t)offset, (uintptr_t)whence);
}
void _exit(int status) {
    for (;;) call_host(HOST_EXIT, (uintptr_t)status, 0, 0);
}

static int put_on_console(char character, FILE *file) {
    (void)file;
    return write(STDOUT_FILENO, &character, 1) == 1 ? 0 : EOF;
}

static FILE console = FDEV_SETUP_STREAM(put_on_console, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdin = &console, *const stdout = &console, *const stderr = &console;

int main(void);

__attribute__((used)) static void run_program(void) { exit(main()); }

__attribute__((used)) static void report_fault(unsigned long address) {
    printf("processor fault at pc %#lx\n", address);
    _exit(EXIT_FAILURE);
}

__attribute__((used)) static void report_floats(void) {
    printf("the Xtensa board has no floating-point arithmetic, so it runs only models of integers\n");
    _exit(EXIT_FAILURE);
}

__asm__(".irp name, addsf3, subsf3, mulsf3, floatsisf, floatunsisf, fixunssfsi, extendsfdf2, truncdfsf2, "
        "adddf3, subdf3, muldf3, divdf3, floatsidf, floatunsidf, fixdfsi, fixunsdfsi\n"
        ".global __\\name\n"
        ".set __\\name, report_floats\n"
        ".endr");

/* The processor starts in .reset. Exceptions arrive at multiples of 16 bytes into .vectors. */
__asm__(".pushsection .vectors, \"ax\"\n"
        "vectors:\n"
        ".rept 8\n"
        "  j 2f\n"
        "  .balign 16\n"
        ".endr\n"
        "1: .word report_fault\n"
        "2: rsr.epc1 a2\n"
        "  l32r a3, 1b\n"
        "  callx0 a3\n"
        ".section .reset, \"ax\"\n"
        ".global board_reset\n"
        "board_reset: j 4f\n"
        "  .balign 4\n"
        "1: .word vectors\n"
        "2: .word board_stack_top\n"
        "3: .word run_program\n"
        "4: l32r a2, 1b\n"
        "  wsr.vecbase a2\n"
        "  l32r sp, 2b\n"
        "  l32r a2, 3b\n"
        "  callx0 a2\n"
        ".popsection");
