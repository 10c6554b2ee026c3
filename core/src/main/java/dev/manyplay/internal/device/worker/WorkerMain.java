package dev.manyplay.internal.device.worker;

import dev.manyplay.internal.device.Threads;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The entry point of a worker process. It ends when its input closes, as the parent's end does. */
public final class WorkerMain implements Channel.Peer {
  static final byte RING = 0;

  /** Follows all that a job has printed. */
  static final byte MARK = 1;

  private static final long CLOSE_WAIT_MILLIS = 800;

  /** Drivers' compilers recurse deeply. */
  private static final long STACK_BYTES = 64L << 20;

  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private volatile boolean orphaned;

  private WorkerMain() {}

  /** Runs as an agent in a packaged application, whose own main method is then never reached. */
  public static void premain(@Nullable String unused) throws IOException {
    main(new String[0]);
  }

  public static void main(String[] arguments) throws IOException {
    WorkerMain main = new WorkerMain();
    InputStream input = new FileInputStream(FileDescriptor.in);
    Greeting greeting = Greeting.read(input);
    greeting.properties().forEach(System.getProperties()::put);
    Channel channel = Channel.worker(greeting.channel(), main);
    Thread server = new Thread(null, () -> main.serve(channel), "manyplay-worker", STACK_BYTES);
    server.start();
    try (input) {
      byte[] rings = new byte[64];
      while (input.read(rings) >= 0) {
        channel.wake();
      }
    } finally {
      main.orphaned = true;
      channel.wake();
      Threads.join(server, CLOSE_WAIT_MILLIS);
      Runtime.getRuntime().halt(0);
    }
  }

  private void serve(Channel channel) {
    try (WorkerServer server = new WorkerServer(channel, () -> print(new byte[] {MARK}))) {
      channel.awaitTurn();
      while (true) {
        server.answer();
        channel.exchange();
      }
    } catch (CancellationException parentIsDone) {
      // The main thread halts.
    } catch (RuntimeException | Error e) {
      // The conversation broke off in mid-message; the parent reports this output.
      print(e.toString().getBytes(StandardCharsets.UTF_8));
      Runtime.getRuntime().halt(1);
    }
  }

  @Override
  public void ring() {
    print(new byte[] {RING});
  }

  private void print(byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void checkWaiting() {
    if (orphaned) {
      throw new CancellationException();
    }
  }
}
