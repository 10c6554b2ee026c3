package dev.manyplay.cli.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class WritersTest {
  @TempDir Path folder;

  @Test
  void csvKeepsTextAsTextAndNumbersAsNumbers() throws IOException {
    StringWriter out = new StringWriter();
    new CsvWriter(out)
        .row(
            new NamedValues()
                .put("formula", "=1+1")
                .put("long", "4453445344534453")
                .put("short", "4453")
                .put("quoted", "a,\"b\"")
                .put("names", List.of("-x", "y"))
                .put("n", new long[] {-1, 2}));
    assertThat(out.toString())
        .isEqualTo(
            """
            formula,long,short,quoted,names,n_0,n_1
            '=1+1,'4453445344534453,4453,"a,""b\""",'-x y,-1,2
            """);
  }

  @Test
  void htmlKeepsTextAsText() {
    assertThat(Html.escape("<a b='&\"'>")).isEqualTo("&lt;a b=&#39;&amp;&quot;&#39;&gt;");
  }

  @Test
  void jsonNestsAndHasNoNaN() throws IOException {
    StringWriter out = new StringWriter();
    Json.print(
        out,
        new NamedValues()
            .put("a", new double[] {0.5, Double.NaN})
            .put("b", List.of(new NamedValues().put("c", "\"").put("d", null))));
    assertThat(out.toString())
        .isEqualTo("{\"a\":[0.5,null],\"b\":[{\"c\":\"\\\"\",\"d\":null}]}\n");
  }

  @Test
  void tableAlignsFiguresRightAndTextLeft() throws IOException {
    StringWriter out = new StringWriter();
    TextTable table = new TextTable(out);
    table.row(new NamedValues().put("name", "a\nb").put("n", 12_345L));
    table.row(new NamedValues().put("name", "c").put("n", 6));
    table.finish();
    assertThat(out.toString().lines())
        .containsExactly("name       n", "a b   12,345", "c          6");
  }

  @Test
  void aFileKeepsItsOldContentsUntilTheCommit() throws IOException {
    Path path = Files.writeString(folder.resolve("out.csv"), "old");
    try (AtomicFile file = AtomicFile.create(path)) {
      file.writer().append("half").flush();
    }
    assertThat(path).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("out.csv");
    AtomicFile.write(path, "new");
    assertThat(path).hasContent("new");
    assertThatThrownBy(() -> AtomicFile.create(folder.resolve("no/out.csv")))
        .hasMessageContaining("there is no folder");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void replacingAFileKeepsItsLinkAndPermissions() throws IOException {
    Path real = Files.writeString(folder.resolve("real"), "old");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), real);
    AtomicFile.write(link, "new");
    assertThat(link).isSymbolicLink();
    assertThat(real).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
  }

  @Test
  void aFailedWriteOrRenameNamesTheFile() throws IOException {
    Path path = folder.resolve("out.csv");
    AtomicFile closed = AtomicFile.create(path);
    closed.close();
    assertThatThrownBy(() -> closed.writer().append("late").flush())
        .hasMessageStartingWith("cannot write " + path + ": ");
    try (AtomicFile file = AtomicFile.create(path)) {
      Files.createDirectories(path.resolve("in the way"));
      assertThatThrownBy(file::commit)
          .hasMessageContaining(path + ": ")
          .hasMessageNotContaining(".tmp");
    }
  }
}
