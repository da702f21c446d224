/* A program that does nothing: what a model adds to it is the model's flash. */
int main(void) { return 0; }
