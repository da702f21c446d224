#error "Snug does not run custom kernels written for TFLM: see its docs/custom-operators.md"
