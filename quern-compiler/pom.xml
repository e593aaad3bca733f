<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.quern</groupId>
    <artifactId>quern-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>quern-compiler</artifactId>
  <description>The OpenCL C front end, the IR, its passes and the builtin library</description>

  <dependencies>
    <!-- Only for SPIR-V's numbers, which the Java compiler copies. -->
    <dependency>
      <groupId>org.lwjgl</groupId>
      <artifactId>lwjgl-spvc</artifactId>
      <version>${lwjgl.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-testing</artifactId>
    </dependency>
  </dependencies>
</project>
