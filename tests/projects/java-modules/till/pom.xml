<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>example</groupId><artifactId>modules</artifactId><version>1</version></parent>
  <artifactId>till</artifactId>
  <dependencies>
    <dependency><groupId>example</groupId><artifactId>cart</artifactId><version>1</version></dependency>
    <dependency><groupId>example</groupId><artifactId>cart</artifactId><version>1</version><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>example</groupId><artifactId>checks</artifactId><version>1</version><scope>test</scope></dependency>
  </dependencies>
</project>
