<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.quern</groupId>
    <artifactId>quern-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>quern-runtime</artifactId>
  <description>The Java API and the debug device</description>

  <dependencies>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-compiler</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.twelvemonkeys.imageio</groupId>
      <artifactId>imageio-tiff</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-testing</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!--
        On a class path, TwelveMonkeys would take over the application's own TIFF reading, and clamp
        its floats. So the jar holds a renamed copy that registers no plugin.
      -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>com.twelvemonkeys.*</include>
                </includes>
              </artifactSet>
              <relocations>
                <!-- In a package of a module, the library could not find these resources. -->
                <relocation>
                  <pattern>com.twelvemonkeys.imageio.color.icc_profiles</pattern>
                  <shadedPattern>META-INF.quern.icc_profiles</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.twelvemonkeys</pattern>
                  <shadedPattern>dev.quern.runtime.shaded.twelvemonkeys</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>com.twelvemonkeys.*:*</artifact>
                  <includes>
                    <include>com/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>dev.quern:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <!-- The plugin drops module descriptors. The compiler's own lists no packages, so it still fits. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>module-info.class</resource>
                  <file>${project.build.outputDirectory}/module-info.class</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
