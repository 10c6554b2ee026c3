package dev.manyplay.internal.spark;

import dev.manyplay.internal.engine.Cluster;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One task's connections to its neighbours in a barrier stage. They are made at the first exchange,
 * and then the task stops listening.
 */
final class NeighbourLinks implements AutoCloseable {
  private static final int SECRET_BYTES = 32;
  private static final int BACKLOG = 128;
  private static final int CONNECT_MILLIS = 60_000;

  /** In place of an address, from a task that has failed. */
  private static final String WITHDRAWN = "withdrawn";

  /** A message on its way out, and one on its way in. Each begins with its count of words. */
  private static final class Transfer {
    final ByteBuffer out;
    ByteBuffer in = buffer(1);
    boolean counted;

    Transfer(int[] message) {
      out = buffer(1 + message.length);
      out.asIntBuffer().put(message.length).put(message);
    }

    private static ByteBuffer buffer(int words) {
      return ByteBuffer.allocate(Math.multiplyExact(words, Integer.BYTES))
          .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Moves what it can without waiting, and returns the operations that it waits for. */
    int advance(SocketChannel channel) throws IOException {
      channel.write(out);
      if (in.hasRemaining() && channel.read(in) < 0) {
        throw new EOFException("a neighbour has left");
      }
      if (!counted && !in.hasRemaining()) {
        counted = true;
        in = buffer(in.getInt(0));
        return advance(channel);
      }
      return (out.hasRemaining() ? SelectionKey.OP_WRITE : 0)
          | (in.hasRemaining() ? SelectionKey.OP_READ : 0);
    }

    int[] received() {
      int[] words = new int[in.capacity() / Integer.BYTES];
      in.flip().asIntBuffer().get(words);
      return words;
    }
  }

  private final int rank;
  private final String host;
  private final LinkHandshake handshake;
  private final Function<String, String[]> allGather;
  private final List<Closeable> opened = new ArrayList<>();
  private final List<SelectionKey> keys = new ArrayList<>();
  private boolean gathered;

  /**
   * Opens nothing yet.
   *
   * @param host the address to listen on
   * @param allGather gives every task's text to every task, by rank
   */
  NeighbourLinks(int rank, String host, byte[] secret, Function<String, String[]> allGather) {
    this.rank = rank;
    this.host = host;
    this.allGather = allGather;
    handshake = new LinkHandshake(secret);
  }

  static byte[] newSecret() {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    return secret;
  }

  /** Sends and receives at once, since two neighbours that only send would block each other. */
  int[][] exchange(int[] neighbours, int[][] messages) {
    try {
      if (!gathered) {
        connect(neighbours);
      }
      Transfer[] transfers = Arrays.stream(messages).map(Transfer::new).toArray(Transfer[]::new);
      while (advance(transfers)) {
        Selector selector = keys.get(0).selector();
        selector.select();
        selector.selectedKeys().clear();
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("the task was interrupted");
        }
      }
      return Arrays.stream(transfers).map(Transfer::received).toArray(int[][]::new);
    } catch (IOException e) {
      throw new Cluster.LostTasks("a link between executors failed: " + e, e);
    }
  }

  private boolean advance(Transfer[] transfers) throws IOException {
    boolean waiting = false;
    for (int i = 0; i < transfers.length; i++) {
      SelectionKey key = keys.get(i);
      key.interestOps(transfers[i].advance((SocketChannel) key.channel()));
      waiting |= key.interestOps() != 0;
    }
    return waiting;
  }

  /** Calls the neighbours of higher rank, and is called by the others. */
  private void connect(int[] neighbours) throws IOException {
    @Nullable SocketChannel[] channels = new SocketChannel[neighbours.length];
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(host, 0), BACKLOG);
      gathered = true;
      String[] addresses = allGather.apply(host + " " + server.socket().getLocalPort());
      if (Arrays.asList(addresses).contains(WITHDRAWN)) {
        throw new IOException("another task has failed");
      }
      int callers = 0;
      for (int i = 0; i < neighbours.length; i++) {
        if (neighbours[i] > rank) {
          channels[i] = call(neighbours[i], addresses[neighbours[i]]);
        } else {
          callers++;
        }
      }
      long deadline = System.nanoTime() + CONNECT_MILLIS * 1_000_000L;
      while (callers > 0) {
        callers -= accept(server, neighbours, channels, deadline) ? 1 : 0;
      }
    }
    Selector selector = Selector.open();
    opened.add(selector);
    for (SocketChannel channel : channels) {
      if (channel != null) {
        channel.socket().setTcpNoDelay(true);
        keys.add(channel.configureBlocking(false).register(selector, 0));
      }
    }
  }

  private SocketChannel call(int callee, String address) throws IOException {
    String[] parts = address.split(" ", -1);
    SocketChannel channel = SocketChannel.open();
    opened.add(channel);
    Socket socket = channel.socket();
    socket.connect(new InetSocketAddress(parts[0], Integer.parseInt(parts[1])), CONNECT_MILLIS);
    socket.setSoTimeout(CONNECT_MILLIS);
    handshake.call(socket, rank, callee);
    return channel;
  }

  /** Returns whether the next caller was a neighbour. Any other is dropped. */
  private boolean accept(
      ServerSocketChannel server,
      int[] neighbours,
      @Nullable SocketChannel[] channels,
      long deadline)
      throws IOException {
    long millis = (deadline - System.nanoTime()) / 1_000_000;
    if (millis <= 0) {
      throw new SocketTimeoutException("a neighbour did not call");
    }
    server.socket().setSoTimeout((int) millis);
    Socket socket = server.socket().accept();
    int caller = handshake.answer(socket, rank);
    for (int i = 0; i < neighbours.length; i++) {
      if (neighbours[i] == caller && channels[i] == null) {
        channels[i] = socket.getChannel();
        opened.add(socket);
        return true;
      }
    }
    socket.close();
    return false;
  }

  /** Tells the other tasks that this one has failed, if they are still waiting for its address. */
  void withdraw() {
    if (!gathered) {
      gathered = true;
      String[] unused = allGather.apply(WITHDRAWN);
    }
  }

  @Override
  public void close() {
    for (Closeable each : opened) {
      try {
        each.close();
      } catch (IOException ignored) {
        // Every message that counts has arrived.
      }
    }
  }
}
