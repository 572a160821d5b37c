CFLAGS = -O2 -g

app: main.o libfilters.so
	$(CC) $(CFLAGS) -o $@ main.o -L. -lfilters -Wl,-rpath,'$$ORIGIN'

libfilters.so: filters.c
	$(CC) $(CFLAGS) -fPIC -shared -o $@ $<
