<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.quern</groupId>
    <artifactId>quern-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>quern-cli</artifactId>
  <description>The quern command</description>

  <dependencies>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-cpu</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-vulkan</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-driver</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.grack</groupId>
      <artifactId>nanojson</artifactId>
      <version>1.9</version>
    </dependency>
    <!-- Under 'mvn test', the runtime is classes that have no copy of this yet. -->
    <dependency>
      <groupId>com.twelvemonkeys.imageio</groupId>
      <artifactId>imageio-tiff</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-testing</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The manual's Java needs the processor, which ./quern has no need to build. -->
    <profile>
      <id>bindings</id>
      <activation>
        <property>
          <name>!launcher.folder</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.quern</groupId>
          <artifactId>quern-bindings</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
