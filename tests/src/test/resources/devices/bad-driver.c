/* A driver that misbehaves as it loads, in the way that a macro chooses. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void give_up(int number) { _exit(number); }

__attribute__((constructor)) static void load(void) {
  FILE *log = fopen(LOG, "a");
  fprintf(log, "%d\n", getpid());
  fclose(log);
#if defined(ABORT)
  fputs("no licence found\n", stderr);
  abort();
#elif defined(HANG)
  for (;;) pause();
#elif defined(STEAL)
  struct sigaction action = {.sa_handler = give_up};
  sigaction(SIGSEGV, &action, NULL);
#endif
}
