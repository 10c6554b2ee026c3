package dev.manyplay.cli.io;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams JSON values, allowing comments, trailing commas, and single or missing quotes. */
public final class JsonInput {
  private static final Pattern START =
      Pattern.compile("\\s*(\\{|/\\*|\\[\\s*($|[-\\d\\[\\]{\"']))");

  private final TextInput input;
  private final JsonParser parser;
  private boolean inArray;
  private long line;

  /** Reads an input from which no line has been taken yet. */
  public JsonInput(TextInput input) throws IOException {
    this.input = input;
    parser =
        JsonMapper.builder()
            .enable(
                JsonReadFeature.ALLOW_JAVA_COMMENTS,
                JsonReadFeature.ALLOW_YAML_COMMENTS,
                JsonReadFeature.ALLOW_TRAILING_COMMA,
                JsonReadFeature.ALLOW_SINGLE_QUOTES,
                JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build()
            .createParser(input.remainder());
  }

  /** Returns whether the input starts as JSON does. */
  public static boolean isAt(TextInput input) throws IOException {
    List<Line> first = input.peek(1);
    return !first.isEmpty() && START.matcher(first.get(0).text()).lookingAt();
  }

  /** Returns an object's member, whatever the case and punctuation of its name. */
  public static @Nullable JsonNode member(JsonNode object, String name) {
    JsonNode exact = object.get(name);
    if (exact != null) {
      return exact;
    }
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (Cells.key(member.getKey()).equals(Cells.key(name))) {
        return member.getValue();
      }
    }
    return null;
  }

  /** Returns the line where the last value began. */
  public long line() {
    return line;
  }

  /** Returns the next top-level value, or null at the end. */
  public @Nullable JsonNode nextValue() throws IOException {
    try {
      return parser.nextToken() == null ? null : current();
    } catch (JsonProcessingException e) {
      throw malformed(e);
    }
  }

  /** Like {@link #nextValue}, but steps into a top-level array of objects or strings. */
  public @Nullable JsonNode nextRecord() throws IOException {
    try {
      JsonToken token = parser.nextToken();
      while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
        inArray = !inArray;
        token = parser.nextToken();
      }
      return token == null ? null : current();
    } catch (JsonProcessingException e) {
      throw malformed(e);
    }
  }

  private JsonNode current() throws IOException {
    line = parser.currentTokenLocation().getLineNr();
    return parser.readValueAsTree();
  }

  private IllegalArgumentException malformed(JsonProcessingException e) {
    JsonLocation place = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
    String problem = e.getOriginalMessage().replaceAll("(?s)( \\((start|for) |: enable `).*", "");
    return input.error(place.getLineNr(), "not valid JSON: " + problem);
  }
}
