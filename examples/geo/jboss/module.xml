<?xml version="1.0" encoding="UTF-8"?>
<module xmlns="urn:jboss:module:1.9" name="geo">
    <main-class name="com.ex.Main"/>
    <resources>
        <resource-root path="geo.jar"/>
    </resources>
</module>
