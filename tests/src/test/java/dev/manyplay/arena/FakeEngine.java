package dev.manyplay.arena;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A GTP engine with one fault. It leaves a file named by its process number in a folder. */
public final class FakeEngine {
  private FakeEngine() {}

  static List<String> command(String fault, Path folder) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        System.getProperty("java.class.path"),
        FakeEngine.class.getName(),
        fault,
        folder.toString());
  }

  public static void main(String[] args) throws Exception {
    String fault = args[0];
    Path folder = Path.of(args[1]);
    note(folder, ProcessHandle.current().pid());
    if (fault.equals("sleep")) {
      Thread.sleep(60_000);
    }
    if (fault.equals("orphan")) {
      note(folder, new ProcessBuilder(command("sleep", folder)).start().pid());
    }
    System.out.print("A banner, which is no answer.\r\n\r\n");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String answer =
          line.startsWith("genmove") ? move(fault) : line.startsWith(fault) ? "? never" : "=";
      System.out.print(answer + "\r\n\r\n");
      System.out.flush();
    }
  }

  private static void note(Path folder, long process) throws Exception {
    Files.writeString(folder.resolve(Long.toString(process)), "");
  }

  private static String move(String fault) throws InterruptedException {
    switch (fault) {
      case "hang" -> Thread.sleep(60_000);
      case "die", "orphan" -> {
        System.err.println("out of stones");
        System.exit(7);
      }
      case "flood" -> System.out.print("thinking ".repeat(10_000));
      default -> {}
    }
    return fault.equals("resign") ? "= Resign" : "= d4";
  }
}
