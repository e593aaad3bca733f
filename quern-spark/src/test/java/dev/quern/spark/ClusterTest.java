package dev.quern.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.util.stream.Collectors.groupingBy;

import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.apache.spark.SparkEnv;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Two executor processes, each with four cores for two tasks at a time. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
class ClusterTest {
    private static final int HALTED = 77;
    private static final int ROWS = 40_000;

    private static final SparkKernel SQUARES =
            SparkKernel.of(
                            Source.of(
                                    "squares.cl",
                                    """
                                    #include "square.h"
                                    global int rows;
                                    kernel void squares(const global long *id, const global int *table,
                                            global long *square, global int *serial) {
                                        size_t i = get_global_id(0);
                                        square[i] = SQUARE(id[i]) + table[id[i] % PERIOD];
                                        serial[i] = atomic_inc(&rows);
                                    }
                                    """),
                            "squares",
                            "-cl-std=CL2.0 -DPERIOD=3",
                            IncludeResolver.of(Map.of("square.h", "#define SQUARE(x) ((x) * (x))")))
                    .input("id", "id")
                    .output("square", "square")
                    .output("serial", "serial");

    @TempDir static Path folder;
    private static SparkSession spark;
    private static final List<Process> executors = new ArrayList<>();

    @BeforeAll
    @Timeout(300)
    static void start() throws IOException, InterruptedException {
        spark =
                Sessions.on(OwnExecutors.MASTER)
                        .config("spark.executor.cores", 4)
                        .config("spark.task.cpus", 2)
                        .config("spark.task.maxFailures", 3)
                        .getOrCreate();
        for (String id : List.of("0", "1"))
            executors.add(OwnExecutors.start(spark.sparkContext(), id, 4, folder));
        while (spark.sparkContext().defaultParallelism() < 8) {
            for (int id = 0; id < 2; id++)
                assertTrue(
                        executors.get(id).isAlive(), Files.readString(folder.resolve(id + ".log")));
            Thread.sleep(50);
        }
    }

    @AfterAll
    static void stop() throws InterruptedException {
        try {
            if (spark != null) spark.stop();
        } finally {
            for (Process executor : executors) executor.destroyForcibly().waitFor();
        }
    }

    private static Dataset<Row> squares(int... table) {
        return SQUARES.table("table", table).apply(spark.range(0, ROWS, 1, 8));
    }

    private static Column onExecutor(UDF1<Long, String> question) {
        return udf(question, DataTypes.StringType).asNondeterministic().apply(col("square"));
    }

    private static void assertSquares(List<Row> rows, int... table) {
        assertEquals(ROWS, rows.size());
        for (int id = 0; id < ROWS; id++)
            assertEquals((long) id * id + table[id % 3], rows.get(id).getLong(1));
    }

    /** A second device or build would have a second count. */
    @Test
    @Order(1)
    void eachExecutorBuildsOnceForAllItsTasksAndJobs() {
        var rows = new ArrayList<Row>();
        for (int[] table : new int[][] {{1, 2, 3}, {7, 8, 9}}) {
            List<Row> job =
                    squares(table)
                            .withColumn("executor", onExecutor(_ -> SparkEnv.get().executorId()))
                            .collectAsList();
            assertSquares(job, table);
            rows.addAll(job);
        }
        Map<String, List<Row>> shares = rows.stream().collect(groupingBy(row -> row.getString(3)));
        assertEquals(Set.of("0", "1"), shares.keySet());
        for (List<Row> share : shares.values()) {
            assertEquals(
                    IntStream.range(0, share.size()).boxed().toList(),
                    share.stream().map(row -> row.getInt(2)).sorted().toList());
        }
    }

    @Test
    @Order(2)
    void aTaskHasAsManyThreadsAsCores() {
        UDF1<Long, String> lastHelper =
                _ ->
                        Thread.getAllStackTraces().keySet().stream()
                                .map(Thread::getName)
                                .filter(name -> name.matches("quern-cpu-\\d+"))
                                .max(String::compareTo)
                                .orElse("none");
        String busy =
                """
                kernel void busy(const global long *id, global long *square) {
                    long x = id[get_global_id(0)];
                    for (int i = 0; i < 1000; i++) x = x * x + i;
                    square[get_global_id(0)] = x;
                }
                """;
        List<Row> rows =
                SparkKernel.of(busy, "busy")
                        .input("id", "id")
                        .output("square", "square")
                        .apply(spark.range(0, ROWS, 1, 4))
                        .where("id % 10000 = 9999")
                        .select(onExecutor(lastHelper))
                        .collectAsList();
        assertEquals(4, rows.size());
        for (Row row : rows) assertEquals("quern-cpu-1", row.getString(0));
    }

    @Test
    @Order(3)
    void aFaultReachesTheDriver() {
        String message =
                assertThrows(SparkException.class, () -> squares(1, 2).collectAsList())
                        .getMessage();
        assertTrue(message.contains("squares.cl:6:"), message);
        assertTrue(message.contains("offset 8 of argument 'table', which has 8 bytes"), message);
    }

    @Test
    @Order(4)
    void aJobOutlivesAnExecutor() throws InterruptedException {
        UDF1<Long, String> dying =
                square -> {
                    String id = SparkEnv.get().executorId();
                    // After a partition's first batch, and before its last.
                    if (id.equals("1") && (long) Math.sqrt((double) square) % 5000 == 4000)
                        Runtime.getRuntime().halt(HALTED);
                    return id;
                };
        List<Row> rows = squares(0, 1, 0).withColumn("executor", onExecutor(dying)).collectAsList();
        assertEquals(HALTED, executors.get(1).waitFor());
        assertSquares(rows, 0, 1, 0);
    }
}
