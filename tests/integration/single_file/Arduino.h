/* Stands in for an Arduino core: as much of one as the example sketch uses, and a main that loops once. */
#include <stdint.h>
#include <stdio.h>

static struct {
    void begin(unsigned long) {}
    explicit operator bool() const { return true; }
    void print(const char *text) { printf("%s", text); }
    void println(const char *text) { printf("%s\n", text); }
    void println(int number) { printf("%d\n", number); }
} Serial;

static void delay(unsigned long) {}
void setup();
void loop();

int main() {
    setup();
    loop();
}
