variable "lambda_dir" {
  description = "The folder with ringback-api/bootstrap.zip and its two siblings."
  type        = string
}

variable "name" {
  description = "Starts the names of functions, queues and alarms. Unique in the account and region."
  type        = string
  default     = "ringback"
  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9-]{0,39}$", var.name))
    error_message = "Must be up to 40 letters, digits and hyphens, starting with a letter."
  }
}

variable "architecture" {
  description = "What the Lambda zips were built for."
  type        = string
  default     = "x86_64"
  validation {
    condition     = contains(["x86_64", "arm64"], var.architecture)
    error_message = "Must be one of x86_64, arm64."
  }
}

variable "allow_networks" {
  description = "CIDRs that are exempt from the outbound guard."
  type        = list(string)
  default     = []
  validation {
    condition     = can(regex("^[0-9A-Fa-f:./, ]*$", join(",", var.allow_networks)))
    error_message = "Must be CIDRs like 10.0.0.0/8."
  }
}

variable "allow_job_networks" {
  description = "CIDRs that jobs may call although endpoints may not."
  type        = list(string)
  default     = []
  validation {
    condition     = can(regex("^[0-9A-Fa-f:./, ]*$", join(",", var.allow_job_networks)))
    error_message = "Must be CIDRs like 10.0.0.0/8."
  }
}

variable "default_time_zone" {
  description = "The IANA zone of a schedule that names none."
  type        = string
  default     = "Europe/Rome"
  validation {
    condition     = can(regex("^[A-Za-z0-9_+/-]+$", var.default_time_zone))
    error_message = "Must be an IANA zone like Europe/Rome."
  }
}

variable "job_header_prefix" {
  description = "Starts the names of the headers on a job's callback."
  type        = string
  default     = "Ringback"
  validation {
    condition     = can(regex("^[A-Za-z0-9-]+$", var.job_header_prefix))
    error_message = "Must be letters, digits and hyphens."
  }
}

variable "event_header_prefix" {
  description = "Starts the names of the headers on an event's delivery."
  type        = string
  default     = "X-Ringback"
  validation {
    condition     = can(regex("^[A-Za-z0-9-]+$", var.event_header_prefix))
    error_message = "Must be letters, digits and hyphens."
  }
}

variable "log_level" {
  description = "The least severe level that is logged."
  type        = string
  default     = "info"
  validation {
    condition     = contains(["error", "warn", "info", "debug"], var.log_level)
    error_message = "Must be one of error, warn, info, debug."
  }
}

variable "log_retention_days" {
  description = "How long logs are kept."
  type        = number
  default     = 30
}

variable "api_rate_limit" {
  description = "The most API requests a second, all callers together."
  type        = number
  default     = 1000
  validation {
    condition     = var.api_rate_limit >= 1
    error_message = "Must be at least 1; 0 would refuse every request."
  }
}

variable "api_reserved_concurrency" {
  description = "Concurrency set aside for the api function, and its cap. 0 sets none aside, as a new account requires."
  type        = number
  default     = 0
  validation {
    condition     = var.api_reserved_concurrency >= 0
    error_message = "Must be at least 0."
  }
}

variable "delivery_max_concurrency" {
  description = "The most delivery invocations at once, 2 to 1000. 0 leaves the account's limit."
  type        = number
  default     = 0
  validation {
    condition     = var.delivery_max_concurrency == 0 || (var.delivery_max_concurrency >= 2 && var.delivery_max_concurrency <= 1000)
    error_message = "Must be 0, or 2 to 1000."
  }
}

variable "delivery_memory_mb" {
  description = "The delivery function's memory, which also sets its share of a processor. A new account may allow no more than 512."
  type        = number
  default     = 512
  validation {
    condition     = var.delivery_memory_mb >= 512 && var.delivery_memory_mb <= 10240
    error_message = "Must be 512 to 10240."
  }
}

variable "warm_write_units" {
  description = "Writes a second that the table and each index are prepared for, at least 4000. Billed once, and cannot be lowered. 0 leaves DynamoDB's default. It does not apply to an existing_table."
  type        = number
  default     = 0
  validation {
    condition     = var.warm_write_units == 0 || var.warm_write_units >= 4000
    error_message = "Must be 0, or at least 4000."
  }
}

variable "alarm_topic_arn" {
  description = "An SNS topic that alarms notify."
  type        = string
  default     = ""
}

variable "lateness_alarm_ms" {
  description = "The 90th percentile of lateness above which the late alarm rings."
  type        = number
  default     = 60000
}

variable "runaway_alarm_invocations" {
  description = "Delivery invocations a minute above which the runaway alarm rings."
  type        = number
  default     = 10000
}

variable "create_dashboard" {
  description = "Whether to make a CloudWatch dashboard, which costs more than the rest of an idle stack."
  type        = bool
  default     = false
}

variable "existing_table" {
  description = "The name of a restored or retained table, to use in place of a new one."
  type        = string
  default     = ""
}

variable "existing_encryption_key_arn" {
  description = "The ARN of the secret that holds that table's encryption key, to use in place of a new one."
  type        = string
  default     = ""
  validation {
    condition     = can(regex("^(arn:[a-z-]+:secretsmanager:.+)?$", var.existing_encryption_key_arn))
    error_message = "Must be the ARN of a secret, not its value."
  }
}

variable "existing_bucket" {
  description = "The name of the retained bucket that holds that table's large payloads, to use in place of a new one."
  type        = string
  default     = ""
  validation {
    condition     = can(regex("^([a-z0-9.-]{3,63})?$", var.existing_bucket))
    error_message = "Must be the name of a bucket, not its ARN or URL."
  }
}

variable "restart_token" {
  description = "Any change restarts the functions, which read their keys only when they start."
  type        = string
  default     = ""
}

variable "deletion_protection" {
  description = "Makes destroy fail at the table. The bucket and the encryption key are retained either way."
  type        = bool
  default     = true
}
