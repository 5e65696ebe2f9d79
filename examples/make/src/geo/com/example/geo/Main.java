package com.example.geo;

public class Main {
    public static void main(String[] args) {
        System.out.println("Point has identity: " + (new Point(1, 2) != new Point(1, 2)));
    }
}
