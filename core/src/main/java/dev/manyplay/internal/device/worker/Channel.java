package dev.manyplay.internal.device.worker;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.manyplay.internal.device.FrameSpin;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.ir.Kind;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One end of a conversation through shared memory, in which the two ends take turns.
 *
 * <p>A message longer than the memory crosses in pieces: the reader asks for the same items as the
 * writer gave, so both run out at the same place. An end spins briefly for its turn, then sleeps
 * until the other rings. A ring carries no data, so stray output on the pipe can do no harm.
 */
final class Channel {
  /** The pipes between the two processes. */
  interface Peer {
    void ring();

    /** Throws if there is no point in waiting on. */
    void checkWaiting();
  }

  private static final int BYTES = 1 << 20;
  private static final int TURN_AT = 0;
  private static final int ASLEEP_AT = 64;
  private static final int DATA_AT = 128;
  private static final int PARENT = 0;
  private static final int WORKER = 1;
  private static final long SPIN_NANOS =
      Runtime.getRuntime().availableProcessors() > 1 ? 300_000 : 0;

  /** Bounds the wait if a driver has taken over the pipe that rings. */
  private static final long SLEEP_NANOS = 100_000_000;

  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private final ByteBuffer memory;
  private final int side;
  private final Peer peer;
  private volatile @Nullable Thread sleeper;
  private int at = DATA_AT;
  private long lastWait;
  private FrameSpin frames = new FrameSpin(false);

  private Channel(Path file, int side, Peer peer, OpenOption... options) throws IOException {
    try (FileChannel opened = FileChannel.open(file, options)) {
      memory = opened.map(FileChannel.MapMode.READ_WRITE, 0, BYTES).order(ByteOrder.nativeOrder());
    }
    this.side = side;
    this.peer = peer;
  }

  /** Makes a file that only this user can open, in memory if the system has a folder there. */
  static Path createFile() throws IOException {
    try {
      return createFile(Path.of("/dev/shm"));
    } catch (IOException e) {
      return createFile(Path.of(System.getProperty("java.io.tmpdir")));
    }
  }

  private static Path createFile(Path folder) throws IOException {
    Path file = Files.createTempFile(folder, "manyplay-", ".channel");
    try {
      // Written out, so that a full disk fails here and not as a fault in mapped memory.
      return Files.write(file, new byte[BYTES]);
    } catch (IOException e) {
      Files.delete(file);
      throw e;
    }
  }

  /** Opens the end that has the first turn. */
  static Channel parent(Path file, Peer peer) throws IOException {
    return new Channel(file, PARENT, peer, READ, WRITE);
  }

  /** Opens the other end and removes the file, so that nothing is left if either is killed. */
  static Channel worker(Path file, Peer peer) throws IOException {
    return new Channel(file, WORKER, peer, READ, WRITE, DELETE_ON_CLOSE);
  }

  /** Ends a message and waits for the next one from the other end. */
  void exchange() {
    WORD.setVolatile(memory, TURN_AT, 1 - side);
    if ((int) WORD.getVolatile(memory, ASLEEP_AT + 4 * (1 - side)) != 0) {
      peer.ring();
    }
    awaitTurn();
  }

  /** Turns from reading the other end's message to writing one. */
  void rewind() {
    at = DATA_AT;
  }

  void awaitTurn() {
    rewind();
    long started = System.nanoTime();
    // After one long launch the next is mostly long too, whereas requests follow replies closely.
    long spin = side == PARENT && lastWait > 5 * SPIN_NANOS ? 0 : SPIN_NANOS;
    spin = Math.max(spin, frames.nanos());
    while (!mine() && System.nanoTime() - started < spin) {
      Thread.onSpinWait();
    }
    if (!mine()) {
      sleep();
    }
    lastWait = System.nanoTime() - started;
    frames.waited(lastWait);
  }

  /** Tells this end that it waits for a GPU, which leaves the cores free. */
  void servesGpu() {
    frames = new FrameSpin(true);
  }

  private void sleep() {
    sleeper = Thread.currentThread();
    WORD.setVolatile(memory, ASLEEP_AT + 4 * side, 1);
    while (!mine()) {
      peer.checkWaiting();
      LockSupport.parkNanos(SLEEP_NANOS);
    }
    WORD.setVolatile(memory, ASLEEP_AT + 4 * side, 0);
    sleeper = null;
  }

  private boolean mine() {
    return (int) WORD.getVolatile(memory, TURN_AT) == side;
  }

  /** Makes this end look again. Any thread may call it. */
  void wake() {
    LockSupport.unpark(sleeper);
  }

  void putInt(int value) {
    memory.putInt(claim(Integer.BYTES), value);
  }

  int getInt() {
    return memory.getInt(claim(Integer.BYTES));
  }

  @SuppressWarnings("EnumOrdinal") // Both ends run the same classes.
  void putConstant(Enum<?> constant) {
    putInt(constant.ordinal());
  }

  void putLong(long value) {
    memory.putLong(claim(Long.BYTES), value);
  }

  long getLong() {
    return memory.getLong(claim(Long.BYTES));
  }

  void putBytes(byte[] bytes) {
    putInt(bytes.length);
    putElements(Kind.BYTE, bytes, 0, bytes.length);
  }

  byte[] getBytes() {
    byte[] bytes = new byte[getInt()];
    getElements(Kind.BYTE, bytes, 0, bytes.length);
    return bytes;
  }

  void putElements(Kind kind, Object array, int from, int count) {
    int done = 0;
    while (done < count) {
      int piece = piece(kind, count - done);
      PrimitiveArrays.put(kind, array, from + done, piece, memory, claim(piece * kind.bytes()));
      done += piece;
    }
  }

  void getElements(Kind kind, Object array, int to, int count) {
    int done = 0;
    while (done < count) {
      int piece = piece(kind, count - done);
      PrimitiveArrays.get(kind, array, to + done, piece, memory, claim(piece * kind.bytes()));
      done += piece;
    }
  }

  private int piece(Kind kind, int count) {
    return Math.min(count, (BYTES - (at == BYTES ? DATA_AT : at)) / kind.bytes());
  }

  /** Returns where the next item lies. Items start at multiples of 8 and never straddle the end. */
  private int claim(int bytes) {
    if (at == BYTES) {
      exchange();
    }
    int start = at;
    at += (bytes + 7) & -8;
    return start;
  }
}
