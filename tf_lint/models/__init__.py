"""What library functions do to values. Models see no syntax trees and know no rule codes."""
