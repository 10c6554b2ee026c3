package dev.manyplay.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.internal.engine.Cluster;
import java.io.EOFException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class NeighbourLinksTest {
  private static final Executor THREAD = work -> new Thread(work).start();

  private final byte[] secret = NeighbourLinks.newSecret();
  private final List<CompletableFuture<String>> addresses =
      List.of(new CompletableFuture<>(), new CompletableFuture<>());

  private NeighbourLinks links(int rank) {
    return new NeighbourLinks(
        rank,
        "127.0.0.1",
        secret,
        own -> {
          addresses.get(rank).complete(own);
          return addresses.stream().map(CompletableFuture::join).toArray(String[]::new);
        });
  }

  private static CompletableFuture<int[]> send(NeighbourLinks links, int to, int[] message) {
    return CompletableFuture.supplyAsync(
        () -> links.exchange(new int[] {to}, new int[][] {message})[0], THREAD);
  }

  @Test
  void messagesLargerThanAnyBufferCrossAndALeaverIsNoticed() {
    int[] up = IntStream.range(0, 5_000_000).toArray();
    int[] down = IntStream.range(-4_000_000, 0).toArray();
    try (NeighbourLinks low = links(0)) {
      try (NeighbourLinks high = links(1)) {
        CompletableFuture<int[]> atLow = send(low, 1, up);
        assertThat(send(high, 0, down).join()).isEqualTo(up);
        assertThat(atLow.join()).isEqualTo(down);
      }
      assertThatThrownBy(() -> send(low, 1, new int[1]).join())
          .hasCauseInstanceOf(Cluster.LostTasks.class);
    }
  }

  @Test
  void aTaskOfAnotherJobIsDroppedAndTheNeighbourStillGetsIn() throws Exception {
    try (NeighbourLinks low = links(0);
        NeighbourLinks high = links(1)) {
      CompletableFuture<int[]> atHigh = send(high, 0, new int[] {2});
      int port = Integer.parseInt(addresses.get(1).join().split(" ", -1)[1]);
      addresses.get(0).complete("127.0.0.1 0");
      try (Socket other = new Socket(InetAddress.getLoopbackAddress(), port)) {
        LinkHandshake otherJob = new LinkHandshake(NeighbourLinks.newSecret());
        assertThatThrownBy(() -> otherJob.call(other, 0, 1)).isInstanceOf(EOFException.class);
      }
      assertThat(send(low, 1, new int[] {1}).join()).containsExactly(2);
      assertThat(atHigh.join()).containsExactly(1);
    }
  }

  @Test
  void aTaskThatFailsEarlyReleasesTheOthers() {
    try (NeighbourLinks low = links(0);
        NeighbourLinks high = links(1)) {
      CompletableFuture<int[]> atHigh = send(high, 0, new int[0]);
      low.withdraw();
      assertThatThrownBy(atHigh::join).hasMessageContaining("another task has failed");
    }
  }
}
