CFLAGS = -O2 -g -Wall -Wextra -Werror -MMD

program: main.o loops.o
	$(CC) $^ -o $@

-include main.d loops.d
