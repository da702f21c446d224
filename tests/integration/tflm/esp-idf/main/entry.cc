int RunSine();
extern "C" int app_main() { return RunSine(); }
