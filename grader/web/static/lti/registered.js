// Tells the platform that the dynamic registration is complete. The message holds no data.

(opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");

export {};
