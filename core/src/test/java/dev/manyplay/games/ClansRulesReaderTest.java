package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClansRulesReaderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsFilesAsPeopleSaveThem(String encoding) throws IOException {
    String text = "\uFEFF# mine\r\nFormat=1\r\n\r\n\tROUNDS = 7 # short\r\nmap = A ^ B\r\nmap=C~D";
    ClansRules rules =
        ClansRulesReader.read(
            Files.writeString(folder.resolve("my.rules"), text, Charset.forName(encoding)));
    assertThat(rules.rounds).isEqualTo(7);
    assertThat(rules.homes).containsExactly(0, 2, 8, 10);
    assertThat(rules.land).isEqualTo(0x0507);
    assertThat(rules.defence[1]).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rounds = 9                        | my.rules: the line 'format = 1' is missing
          format = 2                        | line 1: this version reads format 1
          format = 1;round = 9              | line 2: unknown key 'round'
          format = 1;rounds = 0             | line 2: rounds is a whole number from 1 to 250
          format = 1;rounds = 1 0           | line 2: rounds is a whole number from 1 to 250
          format = 1;hill.defence = 1.5     | line 2: hill.defence is a whole number from 1 to 99
          format = 1;soldier.gold = 0       | line 2: soldier.gold is a whole number from 1 to 99
          format = 1;rounds = 9;rounds = 8  | line 3: rounds is given twice
          format = 1;rounds                 | line 2: expected 'key = value'
          format = 1;map = ABCDx            | line 2: a row of the map has 1 to 8 of
          format = 1;map = ABCD;map = ..    | line 3: this row of the map is not as long
          format = 1;map = ABC              | exactly one home D
          format = 1;map = ABCDA            | exactly one home A
          """)
  void namesTheFaultAndItsLine(String lines, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("my.rules"), lines.replace(';', '\n'));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Clans(file))
        .withMessageContaining(message);
  }
}
