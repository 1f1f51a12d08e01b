//! Files on HTTP and S3.
