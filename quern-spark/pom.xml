<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.quern</groupId>
    <artifactId>quern-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>quern-spark</artifactId>
  <description>Applies kernels to the columns of Spark's datasets</description>

  <dependencies>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-cpu</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.quern</groupId>
      <artifactId>quern-testing</artifactId>
    </dependency>
  </dependencies>

  <properties>
    <!-- The tests are too short for the optimising JIT to pay. The benchmark overrides this. -->
    <spark.jvm>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</spark.jvm>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- One JVM loads Spark once. The options are among those that spark-submit passes. -->
          <forkCount>1</forkCount>
          <argLine>
            ${spark.jvm} --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
            --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
          </argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
