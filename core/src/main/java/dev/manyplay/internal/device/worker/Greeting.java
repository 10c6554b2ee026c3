package dev.manyplay.internal.device.worker;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a worker reads first from its input. A command line could not carry it: on Windows that
 * loses quotes, and letters outside the ANSI code page.
 *
 * @param properties the system properties that it shares with its parent
 */
record Greeting(Path channel, Map<String, String> properties) {
  static Greeting to(Path channel, Path tempFolder) {
    Map<String, String> shared = new TreeMap<>();
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("manyplay.")) {
        shared.put(name, System.getProperty(name, ""));
      }
    }
    shared.put("java.io.tmpdir", tempFolder.toString());
    return new Greeting(channel.toAbsolutePath(), shared);
  }

  void write(OutputStream pipe) throws IOException {
    DataOutputStream out = new DataOutputStream(pipe);
    out.writeUTF(channel.toString());
    out.writeInt(properties.size());
    for (Map.Entry<String, String> property : properties.entrySet()) {
      out.writeUTF(property.getKey());
      out.writeUTF(property.getValue());
    }
    out.flush();
  }

  static Greeting read(InputStream pipe) throws IOException {
    DataInputStream in = new DataInputStream(pipe);
    Path channel = Path.of(in.readUTF());
    Map<String, String> properties = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      properties.put(in.readUTF(), in.readUTF());
    }
    return new Greeting(channel, properties);
  }
}
