package dev.manyplay.internal.spark;

import dev.manyplay.internal.device.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Starts a Spark context. Left to itself, Spark tries a dead master for a minute. */
public final class Contexts {
  private static final String SUBMITTED = "submitted";
  private static final String STANDALONE = "spark://";
  private static final Pattern LOCAL_CLUSTER =
      Pattern.compile("local-cluster\\[\\s*(\\d{1,4})\\s*,\\s*(\\d{1,4})\\s*,.*");

  private static final int CONNECT_MILLIS = 8000;
  private static final long REGISTER_SECONDS = 20;
  private static final int NEWEST_JAVA = 21;

  private Contexts() {}

  public static JavaSparkContext start(String named) {
    SparkConf conf = new SparkConf().setIfMissing("spark.app.name", "Manyplay");
    if (!named.equals(SUBMITTED)) {
      conf.setMaster(named);
    } else if (!conf.contains("spark.master")) {
      throw new IllegalArgumentException(
          "the master \"submitted\" is the one of spark-submit, which did not start this program");
    }
    String master = conf.get("spark.master");
    if (master.startsWith("local")) {
      conf.setIfMissing("spark.driver.host", "127.0.0.1").setIfMissing("spark.ui.enabled", "false");
    }
    Matcher sizes = LOCAL_CLUSTER.matcher(master);
    if (sizes.matches()) {
      // The number of cores is known, so the first work can wait for all of them.
      int cores = Integer.parseInt(sizes.group(1)) * Integer.parseInt(sizes.group(2));
      conf.setIfMissing("spark.executor.cores", sizes.group(2))
          .setIfMissing("spark.cores.max", Integer.toString(cores))
          .setIfMissing("spark.scheduler.minRegisteredResourcesRatio", "1");
    }
    long begun = System.nanoTime();
    if (master.startsWith(STANDALONE)) {
      checkListening(master);
    }
    return await(master, inBackground(conf), begun);
  }

  private static CompletableFuture<JavaSparkContext> inBackground(SparkConf conf) {
    CompletableFuture<JavaSparkContext> started = new CompletableFuture<>();
    Runnable start =
        () -> {
          try {
            JavaSparkContext context = new JavaSparkContext(conf);
            if (!started.complete(context)) {
              context.close();
            }
          } catch (Throwable e) {
            started.completeExceptionally(e);
          }
        };
    Threads.daemon("spark-start", start).start();
    return started;
  }

  /** Other cluster managers may queue an application for long, and have their own limits. */
  private static JavaSparkContext await(
      String master, CompletableFuture<JavaSparkContext> started, long begun) {
    try {
      long left = TimeUnit.SECONDS.toNanos(REGISTER_SECONDS) - (System.nanoTime() - begun);
      return master.startsWith(STANDALONE)
          ? started.get(left, TimeUnit.NANOSECONDS)
          : started.get();
    } catch (TimeoutException e) {
      throw new IllegalStateException(
          "the Spark master at %s did not answer within %d s; is that its port for applications, usually 7077?"
              .formatted(master, REGISTER_SECONDS),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the calling thread was interrupted");
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      int java = Runtime.version().feature();
      throw new IllegalStateException(
          "Spark did not start with the master %s: %s%s"
              .formatted(
                  master,
                  SparkCluster.firstLine(cause),
                  java > NEWEST_JAVA ? "; it runs on Java 17 and 21, and this is " + java : ""),
          cause);
    } finally {
      started.cancel(false);
    }
  }

  /** A URL may list standby masters, and one that listens is enough. */
  private static void checkListening(String master) {
    String[] hosts = master.substring(STANDALONE.length()).split(",", -1);
    List<String> problems = new ArrayList<>();
    for (String host : hosts) {
      try (Socket socket = new Socket()) {
        socket.connect(addressOf(host, master), CONNECT_MILLIS / hosts.length);
        return;
      } catch (IOException e) {
        problems.add(e.toString());
      }
    }
    throw new IllegalStateException(
        "cannot reach the Spark master at " + master + ": " + String.join("; ", problems));
  }

  private static InetSocketAddress addressOf(String host, String master) {
    URI address = URI.create(STANDALONE + host);
    if (address.getHost() == null || address.getPort() < 0) {
      throw new IllegalArgumentException(
          "a Spark master has the form spark://HOST:PORT, not " + master);
    }
    return new InetSocketAddress(address.getHost(), address.getPort());
  }
}
