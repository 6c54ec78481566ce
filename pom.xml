<?xml version="1.0" encoding="UTF-8"?>
<!-- Only the formatter, for all the Java in this repository: `mvn spotless:check` or `spotless:apply`. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>lifecycle</groupId>
  <artifactId>format</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <upToDateChecking>
            <enabled>false</enabled>
          </upToDateChecking>
          <java>
            <includes>
              <include>lifecycle/**/*.java</include>
              <include>examples/**/*.java</include>
              <include>tests/**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>1.28.0</version>
            </googleJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
