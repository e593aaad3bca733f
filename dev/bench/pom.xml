<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.quern</groupId>
    <artifactId>quern-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>quern-bench</artifactId>
  <description>Benchmarks, and hosts for other OpenCL implementations; not shipped</description>

  <dependencies>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-testing</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
