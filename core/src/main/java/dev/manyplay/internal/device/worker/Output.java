package dev.manyplay.internal.device.worker;

/** Keeps the part of a worker's output that explains its end. Thread-safe. */
final class Output {
  private static final int KEPT = 1200;
  private static final String CRASH = "A fatal error has been detected";

  private final StringBuilder text = new StringBuilder();
  private boolean full;

  synchronized void add(byte[] bytes, int count) {
    for (int i = 0; i < count && !full; i++) {
      if (bytes[i] != WorkerMain.RING) {
        text.append(bytes[i] < 0 ? '?' : (char) bytes[i]);
      }
    }
    // The JVM's crash report is long, and names the signal and the library first.
    int crash = text.indexOf(CRASH);
    text.delete(0, crash >= 0 ? crash : Math.max(0, text.length() - KEPT));
    if (crash >= 0 && text.length() > KEPT) {
      text.setLength(KEPT);
      full = true;
    }
  }

  /** Returns one line. */
  synchronized String summary() {
    String all = text.toString();
    if (all.startsWith(CRASH)) {
      all =
          String.join(
              " ",
              all.lines()
                  .filter(line -> line.matches("# +(SIG|EXCEPTION_|Internal|[CJjVv] ).*"))
                  .map(line -> line.substring(1).replaceAll(" at pc=.*", " in"))
                  .toList());
    }
    return all.replaceAll("\\s+", " ").strip();
  }
}
