<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.manyplay</groupId>
    <artifactId>manyplay-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>manyplay-tornado-kernels</artifactId>
  <name>Manyplay tornado-kernels</name>

  <!-- src/main builds anywhere. src/sdk builds against the SDK that a profile below finds. -->
  <properties>
    <tornado.absent>true</tornado.absent>
    <tornado.found>false</tornado.found>
    <tornado.home>none</tornado.home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.manyplay</groupId>
      <artifactId>manyplay-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>say-skipped</id>
            <phase>validate</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skip>${tornado.found}</skip>
              <target>
                <echo>Skipped the TornadoVM driver: it needs an SDK at TORNADOVM_HOME or from SDKMAN, and Maven on that SDK's JDK.</echo>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>sdk-compile</id>
            <phase>process-classes</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <skipMain>${tornado.absent}</skipMain>
              <compileSourceRoots>${project.basedir}/src/sdk/java</compileSourceRoots>
              <!-- The release option would hide the JDK's compiler interface from the SDK. -->
              <release combine.self="override"/>
              <source>${java.specification.version}</source>
              <target>${java.specification.version}</target>
              <compilerArgs combine.children="append">
                <arg>--enable-preview</arg>
                <arg>--module-path=${tornado.home}/share/java/tornado</arg>
                <arg>--upgrade-module-path=${tornado.home}/share/java/graalJars</arg>
                <arg>--add-modules=tornado.api,tornado.runtime,tornado.drivers.opencl</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.manyplay.tornado</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>sdkman</id>
      <activation>
        <jdk>[21,)</jdk>
        <file>
          <exists>${user.home}/.sdkman/candidates/tornadovm/current/etc/tornado.release</exists>
        </file>
      </activation>
      <properties>
        <tornado.absent>false</tornado.absent>
        <tornado.found>true</tornado.found>
        <tornado.home>${user.home}/.sdkman/candidates/tornadovm/current</tornado.home>
      </properties>
    </profile>
    <profile>
      <id>tornadovm-home</id>
      <activation>
        <jdk>[21,)</jdk>
        <file>
          <exists>${env.TORNADOVM_HOME}/etc/tornado.release</exists>
        </file>
      </activation>
      <properties>
        <tornado.absent>false</tornado.absent>
        <tornado.found>true</tornado.found>
        <tornado.home>${env.TORNADOVM_HOME}</tornado.home>
      </properties>
    </profile>
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>lint</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>sdk-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.manyplay</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
