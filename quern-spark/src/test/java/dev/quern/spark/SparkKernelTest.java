package dev.quern.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Kernel;
import dev.quern.source.BuildException;
import dev.quern.testing.Checkout;

import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import javax.tools.ToolProvider;

/** Spark in this JVM. Results are compared with those of the same formula in SQL. */
@Timeout(300)
class SparkKernelTest {
    private static final String GENERATES = "spark.sql.codegen.wholeStage";
    private static final String SOURCE =
            """
            #define I get_global_id(0)
            kernel void saxpy(float a, const global float *x, global float *y) { y[I] += a * x[I]; }
            kernel void twice(const global long *x, global long *y) { y[I] = 2 * x[I]; }
            kernel void widths(global char *a, global ushort *b, global int *c, global double *d) {
                a[I] += 1; b[I] += 2; c[I] += 3; d[I] += 4;
            }
            kernel void ragged(const global int *x, const global int *at, global long *sum,
                    global double *halves) {
                for (int j = at[I]; j < at[I + 1]; j++) { sum[I] += x[j]; halves[j] = x[j] / 2.0; }
            }
            kernel void fixed(const global float3 *p, const global short *q, constant float *weights,
                    global float3 *turned, global int *pair, int n) {
                turned[I] = p[I].zxy * weights[1];
                pair[2 * I] = q[2 * I + 1];
                pair[2 * I + 1] = I < n;
            }
            kernel void stray(const global long *x, global long *y) { y[I] = x[I + 1]; }
            kernel void endless(const global long *x, volatile global long *y) { while (!y[I]); }
            """;
    private static final SparkKernel TWICE = kernel("twice").input("x", "id").output("y", "y");

    private static SparkSession spark;

    @BeforeAll
    static void start() {
        // Otherwise generated code that does not compile would go unnoticed.
        spark = Sessions.on("local[2]").config("spark.sql.codegen.fallback", false).getOrCreate();
    }

    @AfterEach
    void restore() {
        spark.conf().unset(GENERATES);
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    private static SparkKernel kernel(String name) {
        return SparkKernel.of(SOURCE, name).withBatchRows(16);
    }

    /** Two partitions with a short last batch, one of a single full batch, and an empty one. */
    private static Dataset<Row> rows(String... columns) {
        return spark.range(0, 200, 1, 4).where("id < 116").selectExpr(columns);
    }

    private static void assertSame(Dataset<Row> expected, Dataset<Row> actual) {
        assertEquals(expected.schema().simpleString(), actual.schema().simpleString());
        assertEquals(expected.collectAsList(), actual.collectAsList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void nullsGiveNullsAndOtherColumnsAreKept(boolean generates) {
        spark.conf().set(GENERATES, generates);
        Dataset<Row> data =
                rows(
                        "if(id % 7 = 0 or id between 50 and 70, null, float(id)) as x",
                        "if(id % 11 = 3, null, float(id * 3)) as y",
                        "if(id % 5 = 0, null, repeat('é', int(id))) as `a.text`",
                        "named_struct('m', map(id, array(string(id))), 'b', id > 9) as nested",
                        "cast(id / 8 as decimal(30, 3)) as exact",
                        "date_from_unix_date(int(id)) as day",
                        "encode(string(id), 'utf-8') as bytes",
                        "null as nothing");
        SparkKernel saxpy = kernel("saxpy").argument("a", 2f).input("x", "x").input("y", "y");
        Dataset<Row> replaced = saxpy.output("y", "Y").apply(data);
        assertSame(data.withColumn("Y", expr("y + 2f * x")), replaced);
        assertEquals(
                generates, replaced.queryExecution().executedPlan().toString().startsWith("*"));
    }

    @Test
    void everyWidthOfNumberGoesInAndOut() {
        SparkKernel widths = kernel("widths");
        List<String> types = List.of("tinyint", "smallint", "int", "double");
        Dataset<Row> expected = rows("id");
        for (int i = 0; i < types.size(); i++) {
            String name = "abcd".substring(i, i + 1);
            widths = widths.input(name, expr("-id").cast(types.get(i))).output(name, name);
            expected = expected.withColumn(name, expr(i + 1 + " - id").cast(types.get(i)));
        }
        assertSame(expected, widths.apply(rows("id")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void arraysMayHaveAnyLength(boolean generates) {
        spark.conf().set(GENERATES, generates);
        Dataset<Row> data =
                rows(
                        """
                        case when id = 3 then null when id = 20 then array(1, null)
                             else slice(sequence(int(id), 200), 1, if(id < 100, int(id % 9), 0)) end as x
                        """);
        String known = "if(exists(x, e -> e is null), null, %s)";
        assertSame(
                data.withColumn("sum", expr(known.formatted("aggregate(x, 0L, (s, e) -> s + e)")))
                        .withColumn("halves", expr(known.formatted("transform(x, e -> e / 2d)"))),
                kernel("ragged")
                        .outputLike("halves", "ignored", "x")
                        .offsets("at", "x")
                        .input("x", "x")
                        .output("sum", "sum")
                        .apply(data)
                        .selectExpr("x", "sum", "ignored as halves"));
    }

    private static SparkKernel fixed(Object weights) {
        return kernel("fixed")
                .input("p", "p")
                .input("q", "q", 2)
                .table("weights", weights)
                .rowCount("n")
                .output("turned", "turned")
                .output("pair", "pair", 2);
    }

    @Test
    void vectorsAndArraysOfOneLength() {
        Dataset<Row> data = rows("array(float(id), 1f, 2f) as p", "array(0s, smallint(-id)) as q");
        Dataset<Row> expected =
                data.withColumn("turned", expr("array(8f, 4f * p[0], 4f)"))
                        .withColumn("pair", expr("array(int(q[1]), 1)"));
        float[] weights = {0, 4};
        var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        assertSame(expected, fixed(context.broadcast(weights)).apply(data));
        Dataset<Row> onDebug = fixed(weights).onDevice("debug").apply(data);
        weights[1] = 5;
        assertSame(expected, onDebug);
        assertFails(
                "column 'q' has an array of 1 elements, not 2",
                fixed(weights).apply(data.withColumn("q", expr("array(1s)"))));
    }

    @Test
    void theResultTakesPartInAnyQuery() {
        Dataset<Row> data = rows("id", "string(id % 3) as word");
        Dataset<Row> expected = data.withColumn("y", expr("2 * id"));
        Dataset<Row> actual = TWICE.apply(data);
        assertSame(expected.limit(20), actual.limit(20));
        assertSame(
                expected.groupBy("word").sum("y").sort("word"),
                actual.groupBy(data.col("word")).sum("y").sort("word"));
        String join = "a.y = b.y + 2";
        assertSame(
                expected.as("a").join(expected.as("b"), expr(join)).sort("a.id"),
                actual.as("a").join(actual.as("b"), expr(join)).sort("a.id"));
        Dataset<Row> sums = data.groupBy("word").agg(expr("sum(id) as id"));
        SparkKernel again = kernel("twice").input("x", "y").output("y", "z");
        assertSame(
                sums.selectExpr("*", "2 * id as y", "4 * id as z").sort("word"),
                again.apply(TWICE.apply(sums)).sort("word"));
        assertSame(expected, actual.cache());
        assertTrue(
                actual.select("y")
                        .queryExecution()
                        .optimizedPlan()
                        .toString()
                        .contains("InMemory"));
        actual.unpersist();
    }

    @Test
    void unusedColumnsAreNotComputed() {
        Dataset<Row> data = rows("id", "raise_error('computed') as unused");
        assertEquals(116, TWICE.apply(data).select("y").collectAsList().size());
    }

    @Test
    void aStreamIsServedToo(@TempDir Path folder) throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.csv"), "21\n");
        var query =
                TWICE.apply(spark.readStream().schema("id long").csv(folder + "/in"))
                        .writeStream()
                        .option("checkpointLocation", folder + "/checkpoint")
                        .format("memory")
                        .queryName("doubled")
                        .start();
        query.processAllAvailable();
        query.stop();
        assertEquals(42, spark.table("doubled").first().getLong(1));
    }

    private static void assertFails(String reason, Dataset<Row> result) {
        String message = assertThrows(Exception.class, result::collectAsList).getMessage();
        assertTrue(message.contains(reason), message);
    }

    @Test
    void aReadPastTheLastRowIsAFault() {
        assertFails(
                "reads 8 bytes at offset 24 of argument 'x', which has 24 bytes",
                kernel("stray").input("x", "id").output("y", "y").apply(spark.range(0, 3, 1, 1)));
    }

    private static boolean isLaunching() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(Kernel.class.getName()));
    }

    @Test
    void anEndlessKernelEndsWithItsTaskOrItsTimeout() throws InterruptedException {
        SparkKernel endless = kernel("endless").input("x", "id").output("y", "y");
        Dataset<Long> one = spark.range(0, 1, 1, 1);
        assertFails("timed out", endless.withTimeout(Duration.ofMillis(50)).apply(one));
        var job = CompletableFuture.supplyAsync(endless.apply(one)::collectAsList);
        while (!isLaunching()) Thread.sleep(20);
        spark.sparkContext().cancelAllJobs();
        assertThrows(CompletionException.class, job::join);
        while (isLaunching()) Thread.sleep(20);
    }

    private static void assertRefused(String reason, Executable action) {
        String message = assertThrows(ArgumentException.class, action).getMessage();
        assertTrue(message.contains(reason), message);
    }

    private static void assertRefused(String reason, SparkKernel kernel) {
        Dataset<Row> data =
                rows("id", "1f as f", "array(1) as ints", "array(1f) as p", "array(1s) as q");
        assertRefused(reason, () -> kernel.apply(data));
    }

    @Test
    void mistakesAreFoundOnTheDriver() {
        assertThrows(BuildException.class, () -> SparkKernel.of("kernel void k() { x; }", "k"));
        assertRefused("missing", () -> kernel("missing"));
        assertRefused("spark.task.cpus", () -> TWICE.onDevice("cpu:threads=8"));
        assertRefused("above zero", () -> TWICE.withBatchRows(0));
        SparkKernel twice = kernel("twice");
        assertRefused("'y' (long*) is not bound", twice.input("x", "id"));
        assertRefused("no output", twice.input("x", "id").input("y", "id"));
        assertRefused("no parameter 'z'", TWICE.input("z", "id"));
        assertRefused("bound twice", TWICE.input("x", "id"));
        assertRefused("single column", twice.input("x", col("*")));
        assertRefused("bigint, but column 'f' is float", twice.input("x", "f"));
        assertRefused("array<bigint>, but column 'id' is bigint", twice.input("x", "id", 2));
        assertRefused("read-only", twice.output("x", "x"));
        assertRefused("must point to const", twice.table("y", new long[1]));
        assertRefused("float[], not a double[]", fixed(new double[2]));
        assertRefused("not an input of arrays", twice.input("x", "id").outputLike("y", "y", "x"));
        assertRefused("state their length", kernel("ragged").input("x", "ints"));
        assertRefused("need a pointer to int", kernel("ragged").offsets("sum", "x"));
        assertRefused("arrays of 6 do not fill", kernel("fixed").input("p", "p", 6));
        SparkKernel saxpy = kernel("saxpy").input("x", "f").output("y", "y");
        assertRefused("takes a Java float", saxpy.argument("a", 2.0));
        assertRefused("not a global or constant pointer", saxpy.input("a", "f"));
    }

    @Test
    void theManualsJavaCompiles(@TempDir Path folder) throws IOException {
        String snippets =
                Pattern.compile("(?ms)^```java spark\n(.*?)^```$")
                        .matcher(Files.readString(Checkout.ROOT.resolve("docs/spark.md")))
                        .results()
                        .map(block -> "{" + block.group(1) + "}")
                        .collect(Collectors.joining());
        assertFalse(snippets.isEmpty());
        String program =
                """
                import dev.quern.spark.*;
                import org.apache.spark.sql.*;
                Dataset<Row> data; String source; float[] weights;
                void main() { %s }
                """
                        .formatted(snippets);
        Path file = Files.writeString(folder.resolve("Manual.java"), program);
        var log = new ByteArrayOutputStream();
        String classPath = System.getProperty("java.class.path");
        int status =
                ToolProvider.getSystemJavaCompiler()
                        .run(null, log, log, "-proc:none", "-cp", classPath, file.toString());
        assertEquals(0, status, log.toString(StandardCharsets.UTF_8));
    }
}
