/* A failure on the board must reach the host, or every other test would pass whatever happened. */
int main(void) { return 3; }
