package dev.manyplay.internal.learn;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonStringWriter;
import com.grack.nanojson.JsonWriter;
import dev.manyplay.Report;
import dev.manyplay.arena.Elo;
import dev.manyplay.arena.Standing;
import dev.manyplay.arena.Verdict;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A checkpoint's rounds as JSON. The keys are part of its format. */
final class RoundsJson {
  private RoundsJson() {}

  static String write(List<RoundRecord> rounds) {
    JsonStringWriter json = JsonWriter.string().array();
    for (RoundRecord round : rounds) {
      json.object()
          .value("number", round.number())
          .value("positions", round.positions())
          .value("simulations", round.simulations())
          .value("policy_loss", real(round.policyLoss()))
          .value("value_loss", real(round.valueLoss()))
          .value("promoted", round.promoted())
          .value("elo", real(round.elo()))
          .value("checksum", HexFormat.of().toHexDigits(round.checksum()));
      write(json.object("gate"), round.gate());
      write(json.object("self_play_report"), round.selfPlayReport());
      write(json.object("training_report"), round.trainingReport());
      write(json.object("gate_report"), round.gateReport());
      json.end();
    }
    return json.end().done();
  }

  private static void write(JsonStringWriter json, Standing gate) {
    json.value("wins", gate.wins())
        .value("draws", gate.draws())
        .value("losses", gate.losses())
        .array("rounds", gate.rounds())
        .value("verdict", gate.verdict().name())
        .value("simulations", gate.simulations())
        .value("checksum", HexFormat.of().toHexDigits(gate.checksum()));
    gate.llr().ifPresent(llr -> json.value("llr", real(llr)));
    json.object("elo")
        .value("score", real(gate.elo().score()))
        .value("elo", real(gate.elo().elo()))
        .value("error", real(gate.elo().error()))
        .value("normalized_elo", real(gate.elo().normalizedElo()))
        .value("normalized_error", real(gate.elo().normalizedError()))
        .value("los", real(gate.elo().los()))
        .end()
        .end();
  }

  private static void write(JsonStringWriter json, Report report) {
    json.value("seconds", real(report.seconds())).array("devices");
    for (Report.Share share : report.devices()) {
      json.object()
          .value("id", share.id())
          .value("name", share.name())
          .value("backend", share.backend())
          .value("compiler", share.compiler())
          .value("work", share.work())
          .value("launches", share.launches())
          .value("spot_checks", share.spotChecks())
          .value("kernel_seconds", real(share.kernelSeconds()))
          .value("transfer_seconds", real(share.transferSeconds()))
          .value("host_seconds", real(share.hostSeconds()))
          .value("wait_seconds", real(share.waitSeconds()))
          .end();
    }
    json.end().array("failures");
    for (Report.Failure failure : report.failures()) {
      json.object()
          .value("device", failure.device())
          .value("kind", failure.kind())
          .value("message", failure.message())
          .end();
    }
    json.end().end();
  }

  /** JSON has no number for an infinite Elo or an undefined loss. */
  private static Object real(double number) {
    return Double.isFinite(number) ? (Object) number : Double.toString(number);
  }

  static List<RoundRecord> read(String text) {
    try {
      return each(JsonParser.array().from(text), RoundsJson::round);
    } catch (JsonParserException | StackOverflowError e) {
      throw new IllegalArgumentException("its rounds are not JSON", e);
    }
  }

  private static RoundRecord round(Fields round) {
    return new RoundRecord(
        (int) round.whole("number"),
        round.whole("positions"),
        round.whole("simulations"),
        round.real("policy_loss"),
        round.real("value_loss"),
        standing(round.object("gate")),
        round.get("promoted", Boolean.class),
        round.real("elo"),
        HexFormat.fromHexDigitsToLong(round.text("checksum")),
        report(round.object("self_play_report")),
        report(round.object("training_report")),
        report(round.object("gate_report")));
  }

  private static Standing standing(Fields gate) {
    Fields elo = gate.object("elo");
    return new Standing(
        gate.whole("wins"),
        gate.whole("draws"),
        gate.whole("losses"),
        gate.get("rounds", JsonArray.class).stream()
            .map(count -> cast(count, Number.class, "rounds").longValue())
            .toList(),
        new Elo(
            elo.real("score"),
            elo.real("elo"),
            elo.real("error"),
            elo.real("normalized_elo"),
            elo.real("normalized_error"),
            elo.real("los")),
        gate.json.has("llr") ? OptionalDouble.of(gate.real("llr")) : OptionalDouble.empty(),
        Verdict.valueOf(gate.text("verdict")),
        gate.whole("simulations"),
        HexFormat.fromHexDigitsToLong(gate.text("checksum")));
  }

  private static Report report(Fields report) {
    return new Report(
        report.real("seconds"),
        each(report.get("devices", JsonArray.class), RoundsJson::share),
        each(
            report.get("failures", JsonArray.class),
            failure ->
                new Report.Failure(
                    failure.text("device"), failure.text("kind"), failure.text("message"))));
  }

  private static Report.Share share(Fields share) {
    return new Report.Share(
        share.text("id"),
        share.text("name"),
        share.text("backend"),
        share.text("compiler"),
        share.whole("work"),
        share.whole("launches"),
        share.whole("spot_checks"),
        share.real("kernel_seconds"),
        share.real("transfer_seconds"),
        share.real("host_seconds"),
        share.real("wait_seconds"));
  }

  private static <T> List<T> each(JsonArray array, Function<Fields, T> reader) {
    return array.stream()
        .map(item -> reader.apply(new Fields(cast(item, JsonObject.class, "an item"))))
        .toList();
  }

  private static <T> T cast(@Nullable Object value, Class<T> type, String what) {
    if (value == null || !type.isInstance(value)) {
      throw new IllegalArgumentException("in its rounds, " + what + " is missing or malformed");
    }
    return type.cast(value);
  }

  /** An object whose getters refuse what is missing, where the library's give a default. */
  private record Fields(JsonObject json) {
    <T> T get(String key, Class<T> type) {
      return cast(json.get(key), type, key);
    }

    String text(String key) {
      return get(key, String.class);
    }

    long whole(String key) {
      return get(key, Number.class).longValue();
    }

    double real(String key) {
      return json.isString(key)
          ? Double.parseDouble(text(key))
          : get(key, Number.class).doubleValue();
    }

    Fields object(String key) {
      return new Fields(get(key, JsonObject.class));
    }
  }
}
