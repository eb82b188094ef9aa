"""GPU threads in gdb. machine.py has the model."""
