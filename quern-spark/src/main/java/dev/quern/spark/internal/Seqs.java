package dev.quern.spark.internal;

import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

import java.util.List;

/** Converts between Java's lists and Scala's. */
final class Seqs {
    private Seqs() {}

    static <T> Seq<T> seq() {
        return seq(List.of());
    }

    static <T> Seq<T> seq(T only) {
        return seq(List.of(only));
    }

    static <T> Seq<T> seq(List<? extends T> list) {
        return CollectionConverters.asScala(List.<T>copyOf(list)).toList();
    }

    static <T> Seq<T> joined(Seq<T> first, Seq<T> second) {
        return first.toList().appendedAll(second);
    }

    static <T> List<T> list(Seq<T> seq) {
        return List.copyOf(CollectionConverters.asJava(seq));
    }
}
