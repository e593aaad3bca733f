package dev.quern.spark;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.rand;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF3;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Prices options with a kernel and with a Java UDF. Only {@code scripts/bench --spark} runs it. */
class BlackScholesBench {
    private static final int ROWS = 10_000_000;
    private static final int WARM_UPS = 5;
    private static final int ROUNDS = 9;
    private static final double RATE = 0.02;
    private static final double VOLATILITY = 0.3;

    private static final String SOURCE =
            """
            double normal(double d) {
                double k = 1 / (1 + 0.2316419 * fabs(d));
                double series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937
                        + k * (-1.821255978 + k * 1.330274429))));
                double tail = 0.3989422804014327 * exp(-0.5 * d * d) * series;
                return d > 0 ? 1 - tail : tail;
            }

            kernel void price(const global double *spot, const global double *strike,
                    const global double *years, double rate, double volatility, global double *call) {
                size_t i = get_global_id(0);
                double spread = volatility * sqrt(years[i]);
                double drift = (rate + 0.5 * volatility * volatility) * years[i];
                double d = (log(spot[i] / strike[i]) + drift) / spread;
                call[i] = spot[i] * normal(d) - strike[i] * exp(-rate * years[i]) * normal(d - spread);
            }
            """;

    /** The normal distribution function, by formula 26.2.17 of Abramowitz and Stegun. */
    private static double normal(double d) {
        double k = 1 / (1 + 0.2316419 * Math.abs(d));
        double high = 1.781477937 + k * (-1.821255978 + k * 1.330274429);
        double series = k * (0.31938153 + k * (-0.356563782 + k * high));
        double tail = 0.3989422804014327 * Math.exp(-0.5 * d * d) * series;
        return d > 0 ? 1 - tail : tail;
    }

    private static double price(double spot, double strike, double years) {
        double spread = VOLATILITY * Math.sqrt(years);
        double drift = (RATE + 0.5 * VOLATILITY * VOLATILITY) * years;
        double d = (Math.log(spot / strike) + drift) / spread;
        return spot * normal(d) - strike * Math.exp(-RATE * years) * normal(d - spread);
    }

    @Test
    void theKernelAgainstAUdf() throws IOException {
        try (SparkSession spark = Sessions.on("local[*]").getOrCreate()) {
            Dataset<Row> options =
                    spark.range(ROWS)
                            .select(
                                    rand(1).multiply(25).plus(5).as("spot"),
                                    rand(2).multiply(99).plus(1).as("strike"),
                                    rand(3).multiply(9.75).plus(0.25).as("years"));
            compare("generated", options);
            compare("cached", options.cache());
        }
    }

    private static void compare(String source, Dataset<Row> options) {
        Column byUdf =
                udf(
                                (UDF3<Double, Double, Double, Double>) BlackScholesBench::price,
                                DataTypes.DoubleType)
                        .apply(col("spot"), col("strike"), col("years"));
        Dataset<Row> byKernel =
                SparkKernel.of(SOURCE, "price")
                        .input("spot", "spot")
                        .input("strike", "strike")
                        .input("years", "years")
                        .argument("rate", RATE)
                        .argument("volatility", VOLATILITY)
                        .output("call", "call")
                        .apply(options);
        Column trivial = col("spot").plus(col("strike")).plus(col("years"));
        double[] medians =
                race(
                        List.of(
                                options.withColumn("call", byUdf),
                                byKernel,
                                options.withColumn("call", trivial)));
        double error = byKernel.agg(max(abs(col("call").minus(byUdf)))).first().getDouble(0);
        System.out.printf(
                "%s: UDF %.0f ms, kernel %.0f ms: %.2fx. The scan alone %.0f ms."
                        + " Largest difference %.1e%n",
                source, medians[0], medians[1], medians[0] / medians[1], medians[2], error);
        assertEquals(0, error, 1e-11);
    }

    /** The median milliseconds to sum each dataset's prices. They take turns. */
    private static double[] race(List<Dataset<Row>> rivals) {
        var times = new double[rivals.size()][ROUNDS];
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
            for (int i = 0; i < rivals.size(); i++) {
                long start = System.nanoTime();
                rivals.get(i).agg(sum("call")).first();
                if (round >= 0) times[i][round] = (System.nanoTime() - start) / 1e6;
            }
        }
        return Arrays.stream(times)
                .mapToDouble(own -> Arrays.stream(own).sorted().toArray()[ROUNDS / 2])
                .toArray();
    }
}
