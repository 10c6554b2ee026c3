<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.manyplay</groupId>
    <artifactId>manyplay-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>manyplay-tests</artifactId>
  <name>Manyplay tests</name>

  <properties>
    <!-- Most of the time goes to drivers' compilers, which use one thread. -->
    <forkCount>2</forkCount>
    <!-- These would take the build past eight minutes. CI runs them in a stage of their own. -->
    <excludedGroups>long</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.manyplay</groupId>
      <artifactId>manyplay-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.manyplay</groupId>
      <artifactId>manyplay-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.wolfraam</groupId>
      <artifactId>chessgame</artifactId>
      <version>1.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
