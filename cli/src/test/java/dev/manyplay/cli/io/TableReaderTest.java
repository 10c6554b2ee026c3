package dev.manyplay.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableReaderTest {
  private static final List<Float> CLEAN = List.of(1.5f, -2f, 1250.25f, 0.125f);

  private static List<Float> read(byte[] bytes) throws IOException {
    List<Float> values = new ArrayList<>();
    try (TextInput input = TextInput.open(Path.of("-"), new ByteArrayInputStream(bytes))) {
      TableReader table = new TableReader(input, "px|x", "py|y");
      while (table.next()) {
        values.add(table.getFloat("px|x"));
        values.add(table.getFloat("py|y"));
      }
    }
    return values;
  }

  private static List<Float> read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "px,py\n1.5,-2\n1250.25,0.125",
        "Scene 4, by Ann\r\n\r\nP_X , P_Y\r\n# first\r\n1.5 , -2\r\n,,\r\n1.25025e3,.125\r\n",
        "sep=;\ny;x\n\u22122;1,5\n0,125;1.250,25\n",
        "note\tx\ty\n\"a\n\nb\"\t1.5\t-2\nnote\tx\ty\nc\t1,250.25\t0.125\n",
        "  x   y\r  1.5  -2\r1250.25 0.125\r",
        "x,y,\n\"1,5\",-2,\n\"1 250,25\",\"0,125\",\n",
        "{\"x\": 1.5, \"y\": -2}\n\n{\"Y\": \"0.125\", \"X\": 1250.25, \"tags\": []}\n",
        "```json\n[\n {x: 1.5, y: -2},\n // last\n {x: 1250.25, y: 0.125},\n]\n```"
      })
  void readsTheSameValuesFromEveryForm(String text) throws IOException {
    assertThat(read(text)).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252"})
  void readsEveryEncodingWithOrWithoutAMark(String name) throws IOException {
    Charset charset = Charset.forName(name);
    String text = "x,y,café\n1.5,-2,é\n1250.25,0.125,é\n";
    assertThat(read(text.getBytes(charset))).isEqualTo(CLEAN);
    assertThat(read(("\uFEFF" + text).getBytes(charset))).isEqualTo(CLEAN);
  }

  @Test
  void otherCellsSettleWhatAThousandsMarkMeans() throws IOException {
    assertThat(read("x;y\n1,250;0,5")).containsExactly(1.25f, 0.5f);
    assertThat(read("x;y\n1.250;0,5")).containsExactly(1250f, 0.5f);
    assertThat(read("x;y\n1,250;0.5")).containsExactly(1250f, 0.5f);
    assertThatThrownBy(() -> read("x;y\n1,250;3")).hasMessageContaining("fraction or thousands");
  }

  @Test
  void namesTheCauseAndThePlace() {
    assertThatThrownBy(() -> read("title\nx,z\n1,2"))
        .hasMessage("standard input, line 2: the header lacks the column py");
    assertThatThrownBy(() -> read("x,y\n\n1,NaN"))
        .hasMessage("standard input, line 3: py \"NaN\" is not a number");
    assertThatThrownBy(() -> read("x,y\n1,1e99")).hasMessageContaining("too large");
    assertThatThrownBy(() -> read("x,y\n1")).hasMessageContaining("line 2: py has no value");
    assertThatThrownBy(() -> read("x,y\n1,5,2,5")).hasMessageContaining("the row has 4 cells");
    assertThatThrownBy(() -> read("x,y,X\n1,2,3")).hasMessageContaining("two columns");
    assertThatThrownBy(() -> read("x,y\n\"1,2\n3,4")).hasMessageContaining("line 2: a quotation");
    assertThatThrownBy(() -> read("{x:1,y:2}\n{x:1 y:2}"))
        .hasMessageContaining("line 2: not valid");
    assertThatThrownBy(() -> read("PK\3\4")).hasMessageContaining("save its table as CSV");
    assertThatThrownBy(() -> read("\n")).hasMessageContaining("is empty");
  }
}
