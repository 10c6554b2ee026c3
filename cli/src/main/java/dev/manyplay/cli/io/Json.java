package dev.manyplay.cli.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@link NamedValues} as JSON, by the streaming API, which starts far sooner than a mapper.
 */
public final class Json {
  private Json() {}

  /** Writes one object and a line end. A number that is not finite becomes null. */
  public static void print(Writer out, NamedValues object) throws IOException {
    try (JsonGenerator json = generator(out)) {
      write(json, object);
      json.writeRaw('\n');
    }
  }

  static JsonGenerator generator(Writer out) throws IOException {
    return JsonFactory.builder()
        .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
        .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
        .build()
        .createGenerator(out);
  }

  static void writeMembers(JsonGenerator json, NamedValues object) throws IOException {
    for (Map.Entry<String, @Nullable Object> member : object.values.entrySet()) {
      json.writeFieldName(member.getKey());
      write(json, member.getValue());
    }
  }

  static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    List<@Nullable Object> elements = NamedValues.elementsOf(value);
    if (elements != null) {
      json.writeStartArray();
      for (Object element : elements) {
        write(json, element);
      }
      json.writeEndArray();
    } else if (value instanceof NamedValues object) {
      json.writeStartObject();
      writeMembers(json, object);
      json.writeEndObject();
    } else if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
      json.writeNull();
    } else if (value instanceof Enum<?> constant) {
      json.writeString(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    } else {
      json.writeObject(value);
    }
  }
}
