module geo {
    exports com.ex;
}
