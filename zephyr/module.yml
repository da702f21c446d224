name: snug
build:
  cmake: integrations/zephyr
  kconfig: integrations/zephyr/Kconfig
