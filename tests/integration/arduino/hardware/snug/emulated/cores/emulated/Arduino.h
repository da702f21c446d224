/* As much of an Arduino core as Snug's sketches use, with the macros that trouble libraries. */
#ifndef Arduino_h
#define Arduino_h

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((x) >= 0 ? (long)((x) + 0.5) : (long)((x)-0.5))
#define INPUT 0
#define OUTPUT 1

struct Console {
    void begin(unsigned long) {}
    explicit operator bool() const { return true; }
    void print(const char *text) { printf("%s", text); }
    void print(int number) { printf("%d", number); }
    void print(long number) { printf("%ld", number); }
    void print(unsigned long number) { printf("%lu", number); }
    void print(double number, int digits) { printf("%.*f", digits, number); }
    void println() { printf("\n"); }
    template <typename T> void println(T value) { print(value), println(); }
};
extern Console Serial;

unsigned long micros(); /* counts instructions */
inline void delay(unsigned long) {}
void setup();
void loop();

#endif
