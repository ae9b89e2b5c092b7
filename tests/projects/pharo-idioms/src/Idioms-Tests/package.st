Package { #name : 'Idioms-Tests' }
