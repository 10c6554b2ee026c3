package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the devices of a cluster's executors have done for one {@link Meter}. */
final class ExecutorShares {
  private static final class Sums {
    final Report.Share first;
    String compiler = "";
    long work;
    long launches;
    long spotChecks;
    double kernel;
    double transfer;
    double host;

    Sums(Report.Share first) {
      this.first = first;
    }
  }

  private final Map<String, Sums> byId = new TreeMap<>();

  boolean isEmpty() {
    return byId.isEmpty();
  }

  void add(String id, Report.Share share, long workPerUnit) {
    Sums sums = byId.computeIfAbsent(id, absent -> new Sums(share));
    sums.compiler = share.compiler().isEmpty() ? sums.compiler : share.compiler();
    sums.work += share.work() * workPerUnit;
    sums.launches += share.launches();
    sums.spotChecks += share.spotChecks();
    sums.kernel += share.kernelSeconds();
    sums.transfer += share.transferSeconds();
    sums.host += share.hostSeconds();
  }

  void revoke() {
    byId.values().forEach(sums -> sums.work = 0);
  }

  void addTo(List<Report.Share> shares, double seconds) {
    byId.forEach(
        (id, sums) ->
            shares.add(
                new Report.Share(
                    id,
                    sums.first.name(),
                    sums.first.backend(),
                    sums.compiler,
                    sums.work,
                    sums.launches,
                    sums.spotChecks,
                    sums.kernel,
                    sums.transfer,
                    sums.host,
                    Math.max(0, seconds - sums.kernel - sums.transfer - sums.host))));
  }
}
