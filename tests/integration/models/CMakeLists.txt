# Two compiled models and a loaded one in one program. The test copies the models in, and later changes one.
cmake_minimum_required(VERSION 3.21)
project(models C)
find_package(snug REQUIRED)

add_executable(models main.c)
target_link_libraries(models snug::snug)
snug_add_model(models first-model.tflite)
snug_add_model(models second.tflite NAME fast TARGET portable OPTIONS --optimize speed)
